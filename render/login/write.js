// Fills this origin's empty storage with what read.js returned.
async (local, dump) => {
  const {databases, rawLocal} = dump ? JSON.parse(dump) : {databases: [], rawLocal: []};
  for (const [key, value] of [...local, ...rawLocal]) localStorage.setItem(key, value);

  const bytes = base64 => Uint8Array.from(atob(base64), char => char.charCodeAt(0));
  const decode = async encoded => {
    if (!Array.isArray(encoded)) return encoded;
    const [type, a, b, c, d] = encoded;
    const each = () => Promise.all(a.map(decode));
    switch (type) {
      case 'undefined': return undefined;
      case 'BigInt': return BigInt(a);
      case 'Number': return Number(a);
      case 'Array': return each();
      case 'Set': return new Set(await each());
      case 'Map': return new Map(await each());
      case 'Object': return Object.fromEntries(await each());
      case 'Date': return new Date(Number(a));
      case 'RegExp': return new RegExp(a, b);
      case 'ArrayBuffer': return bytes(a).buffer;
      case 'View': return new globalThis[a](bytes(b).buffer);
      case 'Blob': return new Blob([bytes(a)], {type: b});
      case 'File': return new File([bytes(a)], c, {type: b, lastModified: d});
      case 'CryptoKey': return crypto.subtle.importKey('jwk', a, await decode(b), true, c);
    }
    throw new Error(`the saved type ${type} is unknown`);
  };

  for (const {name, version, stores} of databases) {
    // A transaction ends at the first await, so decode first.
    const records = await Promise.all(stores.map(store => Promise.all(store.records.map(decode))));
    await new Promise((resolve, reject) => {
      const request = indexedDB.open(name, version);
      request.onerror = () => reject(request.error);
      request.onsuccess = () => resolve(request.result.close());
      request.onupgradeneeded = () => stores.forEach(({name, keyPath, autoIncrement, indexes}, i) => {
        const store = request.result.createObjectStore(name, {keyPath, autoIncrement});
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of records[i]) store.put(value, keyPath === null ? key : undefined);
      });
    });
  }
}
