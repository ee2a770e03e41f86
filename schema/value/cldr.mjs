// Writes cldr.txt, the names of months and weekdays, from the CLDR data in Node's ICU: node cldr.mjs > cldr.txt

const locales = `af am ar ar-DZ ar-MA ar-SY az be bg bn bs ca cs cy da de de-AT el en en-GB es es-PE et eu fa fa-AF fi fil fr fr-CA ga gl gu
  he hi hr hu hy id is it ka kk km kn ky lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl ps pt ro ru si sk sl sq sr sr-Latn sv sw
  ta te th tr uk ur uz`.split(/\s+/);

// spellings gives a name in lower case, also as it is typed without accents or with the letters of a related alphabet.
function spellings(name) {
  const own = name.toLowerCase().replace(/^(de |d’)/, "").replace(/[.׳]$/, "").replace(/\u200c/g, "");
  const plain = own.normalize("NFD").replace(/[\u0300-\u036f\u0653-\u0655]/g, "").normalize("NFC");
  const typed = /\p{Script=Cyrillic}/u.test(own) ? [] : [plain, plain.replaceAll("ı", "i").replaceAll("ς", "σ"), own.replaceAll("ی", "ي").replaceAll("ک", "ك")];
  return /[\p{N},]/u.test(own) ? [] : [own, ...typed];
}

// names gives the forms of one part of a date: alone, and as declined within a date.
function names(locale, calendar, part, width, time) {
  return [{}, { year: "numeric" }, { day: "numeric", month: "long", year: "numeric" }].flatMap((more) => {
    const format = new Intl.DateTimeFormat(locale, { ...more, [part]: width, calendar, timeZone: "UTC" });
    return format.formatToParts(time).filter((p) => p.type === part).flatMap((p) => spellings(p.value));
  });
}

function months(locales, calendar, timeOf) {
  const senses = new Map(); // name → month → places
  const full = new Set();
  for (const locale of locales) {
    const { language, region } = new Intl.Locale(locale).maximize();
    for (let month = 1; month <= 12; month++) {
      for (const width of ["long", "short"]) {
        const found = names(locale, calendar, "month", width, timeOf(month));
        for (const name of language === "he" ? found.flatMap((name) => [name, "ב" + name, "ל" + name]) : found) {
          if (!senses.has(name)) senses.set(name, new Map());
          senses.get(name).set(month, new Set([...(senses.get(name).get(month) ?? []), language, region]));
          if (calendar !== "gregory" || (width === "long" && name.length > 3) || !/\p{Script=Latin}/u.test(name)) full.add(name);
        }
      }
    }
  }
  // A full name that means one month in all languages holds on any page.
  const lines = new Map();
  for (const [name, byMonth] of senses) {
    for (const [month, places] of byMonth) {
      const head = [month, ...(byMonth.size === 1 && full.has(name) ? [] : places)].join(" ");
      lines.set(head, [...(lines.get(head) ?? []), name]);
    }
  }
  return [...lines].sort(([a], [b]) => parseInt(a) - parseInt(b)).map(([head, names]) => `  ${head}: ${names.join(", ")}`).join("\n");
}

const weekdays = [...locales, "ja", "ko", "zh", "zh-TW"].map((locale) => {
  const days = [1, 2, 3, 4, 5, 6, 7].flatMap((day) => ["long", "short"].flatMap((width) => names(locale, "gregory", "weekday", width, Date.UTC(2024, 0, day))));
  return `  -: ${[...new Set(days)].join(", ")}`;
});

console.log(`# Written by cldr.mjs from Unicode CLDR ${process.versions.cldr}, in the form of amounts.txt. Do not edit.
# The data is copyright Unicode, Inc., under the Unicode License v3 (https://www.unicode.org/license.txt).

month
${months(locales, "gregory", (month) => Date.UTC(2025, month - 1, 15))}

persian-month
${months(["fa", "fa-AF", "ps", "en"], "persian", (month) => Date.UTC(2024, month + 2, 5))}

weekday
${[...new Set(weekdays)].join("\n")}`);
