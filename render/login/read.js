// Reads this origin's localStorage and as many of its IndexedDB databases as
// fit in maxChars, smallest first. write.js is the inverse.
async (origin, maxChars) => {
  if (location.origin !== origin) return {}; // HSTS led to https, whose storage is not this origin's
  const answer = request => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const base64 = (buffer, offset, length) => {
    let text = '';
    for (const byte of new Uint8Array(buffer, offset, length)) text += String.fromCharCode(byte);
    return btoa(text);
  };

  // A value that JSON cannot hold becomes [type, ...parts]. So do arrays and objects, to keep the encoding unambiguous.
  // Parts that are shared are written each time, so a small record could grow without end.
  const MOST_DEPTH = 500;
  let partsLeft;
  const encode = async (value, ancestors = []) => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'bigint') return ['BigInt', String(value)];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['Number', String(value)];
    if (value === null || typeof value !== 'object') return value;
    if (ancestors.includes(value)) throw new Error('a value contains itself');
    if (ancestors.length > MOST_DEPTH) throw new Error('it is nested too deeply');
    const each = async values => {
      if ((partsLeft -= values.length ?? values.size) < 0) throw new Error('it is too large');
      const [parts, path] = [[], [...ancestors, value]];
      for (const part of values) parts.push(await encode(part, path));
      return parts;
    };
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    switch (type) {
      case 'Array': case 'Set': case 'Map': return [type, await each(value)];
      case 'Object': return [type, await each(Object.entries(value))];
      case 'Date': return [type, String(value.getTime())];
      case 'RegExp': return [type, value.source, value.flags];
      case 'ArrayBuffer': return [type, base64(value)];
      case 'Blob': case 'File': return [type, base64(await value.arrayBuffer()), value.type, value.name, value.lastModified];
      case 'CryptoKey': return [type, await crypto.subtle.exportKey('jwk', value), await encode(value.algorithm), value.usages];
    }
    if (ArrayBuffer.isView(value)) return ['View', type, base64(value.buffer, value.byteOffset, value.byteLength)];
    throw new Error(`a ${type} cannot be saved`);
  };

  const skipped = new Set();
  const readStore = async (db, name, budget) => {
    const open = () => db.transaction(name).objectStore(name);
    const store = open();
    const {keyPath, autoIncrement} = store;
    const indexes = Array.from(store.indexNames, name => {
      const {keyPath, unique, multiEntry} = store.index(name);
      return {name, keyPath, unique, multiEntry};
    });
    const records = [];
    const BATCH = 100; // so that a huge store is given up before it is all in memory
    for (let after = null; ;) {
      const batch = open();
      const [keys, values] = await Promise.all([answer(batch.getAllKeys(after, BATCH)), answer(batch.getAll(after, BATCH))]);
      for (const [i, key] of keys.entries()) {
        try {
          partsLeft = maxChars / 2; // each takes two characters or more
          records.push(await encode([key, values[i]]));
          budget.chars -= JSON.stringify(records.at(-1)).length;
        } catch (error) {
          skipped.add(`a record in ${db.name}/${name}: ${error.message}`);
        }
        if (budget.chars < 0) return null;
      }
      if (keys.length < BATCH) return {name, keyPath, autoIncrement, indexes, records};
      after = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  };
  const readDatabase = async name => {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.transaction.abort(); // it was deleted; do not bring it back
    const db = await answer(request);
    try {
      const budget = {chars: maxChars};
      const stores = [];
      for (const store of db.objectStoreNames) if (budget.chars >= 0) stores.push(await readStore(db, store, budget));
      return {chars: maxChars - budget.chars, database: {name, version: db.version, stores}};
    } finally {
      db.close();
    }
  };

  const found = [];
  for (const {name} of await indexedDB.databases()) found.push(await readDatabase(name));
  const databases = [];
  let room = maxChars;
  for (const {chars, database} of found.sort((a, b) => a.chars - b.chars)) {
    if ((room -= chars) >= 0) databases.push(database);
    else skipped.add(`the database ${database.name}: it is too large`);
  }

  // Compressed values often hold lone surrogates, which survive only inside JSON text.
  const local = Object.create(null);
  const rawLocal = [];
  for (let i = 0; i < localStorage.length; i++) {
    const key = localStorage.key(i);
    const value = localStorage.getItem(key);
    if (key.isWellFormed() && value.isWellFormed()) local[key] = value;
    else rawLocal.push([key, value]);
  }
  const dump = databases.length || rawLocal.length ? JSON.stringify({databases, rawLocal: rawLocal.sort()}) : '';
  return {local: Object.entries(local), dump, skipped: [...skipped]};
}
