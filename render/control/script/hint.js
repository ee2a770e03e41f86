// Hints: what the markup calls a control that has no accessible name.

const HINT_ELEMENTS = 12; // of a control and what it holds; an icon is never deeper
const HINT_NEIGHBOURS = 3; // nameless controls on each side that a hint should tell it from

// Words that say what kind of thing an element is or how it looks, and never what it does.
const PLAIN_WORDS = words(
  'active animated avif base bi btn button clickable component container control css default disabled el element fa fab far fas field fill filled ' +
  'focus focused fw ghost gif glyph glyphicon has hover ico icon icons img inherit inline inner input is item jpeg jpg js large lg lucide material md ' +
  'mdi medium mui ng only outline outlined png primary regular root round rounded scope secondary selected sm small solid span sprite sprites styles ' +
  'svg symbols toolbar ui webp widget wrap wrapper xl xs',
);
// Words that say what an icon shows, but elsewhere usually name a style, as in "btn-link".
const VAGUE_WORDS = words('circle color danger dark font form image info light link size success warning');
// The first words of utility classes, which are named after what they set in CSS.
const STYLE_WORDS = words(
  'absolute animate aspect bg block border bottom clearfix col cursor d duration ease fixed flex float font gap grid group grow h hidden inline inset items ' +
  'justify leading m max mb me min ml mr ms mt mx my no object opacity outline overflow p pb pe peer pl pointer position pr ps pt pull px py relative ring ' +
  'rounded row self shadow shrink size space sr sticky stroke tracking transform transition truncate tw u w whitespace z',
);
const STYLE_CLASS = /[:[\]/!@.%]|^-|^text-(center|left|right)$|^(text|fill|top|left|right|select|align|order|scale|rotate|translate)-(.*\d|none|auto|full|current|middle|items.*|self.*|white|black|muted|nowrap)$/;
const ICON_CLASS = /^(fa|bi|mdi|ti|ri|pi|ph|la|bx|lucide|feather)-|icon/i;

// The sources of a hint, most telling first. From plain on they say nothing, and serve only where there is no other.
const HINT_RANK = { said: 0, icon: 1, test: 2, file: 3, name: 4, id: 5, class: 6, numbered: 7, vague: 8, plain: 9, style: 10, hash: 11 };
const HINT_ATTRIBUTES = Object.entries({
  'data-tooltip': 'said', 'data-title': 'said', 'data-original-title': 'said', 'data-bs-original-title': 'said', 'data-tippy-content': 'said',
  'data-icon': 'icon', 'data-lucide': 'icon', 'data-feather': 'icon', icon: 'icon',
  'data-testid': 'test', 'data-test-id': 'test', 'data-test': 'test', 'data-cy': 'test', 'data-qa': 'test', 'data-action': 'test', 'data-command': 'test',
  name: 'name', id: 'id',
});

const wordsOfCode = (code) => code.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase().match(/\p{L}+/gu) ?? [];

// A build tool's hash mixes digits into letters, changes case at random or has no vowel.
function isHash(part) {
  if (part.length < 5) return false;
  const humps = part.match(/[A-Z]/g)?.length ?? 0;
  if (/^[a-zA-Z]?[a-z]{2,}(\d[a-z]{4,}|[A-Z]{2,}|[A-Z][a-z]{2,})$/.test(part)) return false; // as in html5video, closeBTN and pwdBtn
  return /\d[a-z]+\d|[a-z]\d+[a-z]|^\d+[a-z]{3}|^[^aeiouy\d\P{ASCII}]+$/iu.test(part) || (/[a-z]/.test(part) && humps > 1 && part.length <= 3 * humps);
}

// A class, ID or file name without its hashes, or '' if it is all generated.
function withoutHashes(code) {
  if (/^(css|sc|jsx|jss|svelte|emotion|astro|ng-tns)-|^(jss|ember)\d|[:«_]r_?\w{1,3}[:»_]/.test(code)) return '';
  return code.replace(/[-_.]?([\p{L}\p{N}]+)/gu, (whole, part) => (isHash(part) ? '' : whole)).replace(/^[-_.]+/, '').replace(/(?<![-_.])[-_.]+(?=$|\.)/g, '');
}

function rankOf(kind, hint) {
  if (kind === 'said' || kind === 'style') return HINT_RANK[kind];
  const telling = wordsOfCode(hint).filter((word) => !PLAIN_WORDS.has(word));
  if (!telling.length) return kind === 'file' && hint.includes('.') ? HINT_RANK.vague : HINT_RANK.plain;
  if (kind === 'icon') return /\dx$/.test(hint) ? HINT_RANK.vague : HINT_RANK.icon; // "fa-2x" is a size
  if (telling.every((word) => word.length < 2 || VAGUE_WORDS.has(word))) return HINT_RANK.vague;
  return /\d$/.test(hint) ? HINT_RANK.numbered : HINT_RANK[kind];
}

const isTelling = ({ rank }) => rank < HINT_RANK.plain;

function isStyleClass(name) {
  const [first, second] = name.split('-');
  if (STYLE_CLASS.test(name) || (first === 'text' && PLAIN_WORDS.has(second))) return true;
  return STYLE_WORDS.has(first) && (second === undefined || first.length < 3 || /\d/.test(name) || endsInStyle(name));
}

// Tells "flex-col" and "cursor-pointer" from "row-delete" and "block-user".
function endsInStyle(name) {
  const value = name.slice(name.lastIndexOf('-') + 1);
  if (value.length < 3 || STYLE_WORDS.has(value) || PLAIN_WORDS.has(value) || /^(all|between|colors|full|out)$/.test(value)) return true;
  return ['display', 'position', 'float', 'cursor', 'color', 'justify-content', 'flex-wrap', 'font-weight', 'object-fit'].some((property) => CSS.supports(property, value));
}

// The fragment of an address, or else the name of its file. An address that holds its own data has neither.
function fileOf(address) {
  const url = address && !/^\s*(data|blob):/i.test(address) && URL.parse(address, document.baseURI);
  if (!url) return '';
  const name = url.hash.slice(1) || url.pathname.slice(url.pathname.lastIndexOf('/') + 1);
  try {
    return decodeURIComponent(name);
  } catch {
    return name; // a stray percent sign
  }
}

function picturesOf(el) {
  const styles = el instanceof SVGElement ? [] : [sightOf(el).style, getComputedStyle(el, '::before'), getComputedStyle(el, '::after')];
  const drawn = styles.filter((style, i) => style && (i === 0 || style.content !== 'none'));
  const addresses = drawn.map((style) => /url\("([^"]*)"/.exec(`${style.content} ${style.maskImage} ${style.backgroundImage}`)?.[1]);
  return [el.getAttribute('src') ?? el.currentSrc, ...addresses].map(fileOf);
}

// Everything that a control and its contents are called, as { hint, stem, source, rank }. source is the hint as the page
// wrote it, and stem is the hint without its digits.
function hintsOf(control) {
  const found = [];
  const add = (kind, source) => {
    if (!source?.trim() || source.length > NAME_LIMIT) return;
    const hint = kind === 'said' ? squeeze(source) : withoutHashes(source);
    const isHashed = !hint || (kind === 'file' && source.endsWith(`.${hint}`));
    const shown = isHashed ? source : hint;
    found.push({ hint: shown, stem: withoutDigits(shown), source, rank: isHashed ? HINT_RANK.hash : rankOf(kind, hint) });
  };
  const elements = [control];
  for (const el of elements) {
    if (el !== control && (sightOf(el).gone || el.matches(DIALOGS))) continue;
    for (const [attribute, kind] of HINT_ATTRIBUTES) add(el !== control && attribute === 'name' ? 'icon' : kind, el.getAttribute(attribute));
    // Of several classes, the last is usually the most specific.
    for (const name of [...el.classList].reverse()) {
      if (ICON_CLASS.test(name) && !/[:[]/.test(name)) add(el === control && /button|btn/i.test(name) ? 'class' : 'icon', name);
      else add(isStyleClass(name) ? 'style' : 'class', name);
    }
    if (el.localName === 'use') add('icon', fileOf(el.getAttribute('href') ?? el.getAttribute('xlink:href')));
    if (!el.matches(FIELDS)) for (const file of picturesOf(el)) add('file', file);
    if (el.matches('select, textarea') || isEditingHost(el)) break;
    for (const child of childrenOf(el)) if (isElement(child) && elements.length < HINT_ELEMENTS) elements.push(child);
  }
  if (control.matches('canvas, video, audio')) add('class', control.localName);
  if (control.matches('button, input[type=radio i], input[type=checkbox i]')) add('id', control.getAttribute('value'));
  // An icon font may draw a word, such as "delete", that is kept from screen readers.
  const drawn = VALUE_ROLES.has(roleOf(control)) || control.querySelector(DIALOGS) ? '' : visibleText(control, NAME_LIMIT).replace(/\p{Co}/gu, '');
  if (drawn && !nameOf(control)) add('said', drawn);
  // The name may be on a wrapper, as in <li class="trash"><a>.
  const wrapper = parentOf(control);
  if (!found.some(isTelling) && !isPage(wrapper) && wrapper.childElementCount === 1) {
    for (const name of [wrapper.getAttribute('id'), ...wrapper.classList]) if (name && !isStyleClass(name)) add('class', name);
  }
  return found;
}

const withoutDigits = (text = '') => text.replace(/\d+/g, '');

// The best of a control's hints, if it has any. One that most of its neighbours also have comes after the others that
// say something.
function bestHint(hints, neighbours = [], inOneRow = false) {
  const telling = hints.filter(isTelling);
  const scored = (telling.length ? telling : hints).map((one) => {
    const sharing = (key) => neighbours.filter((theirs) => theirs.some((other) => other[key] === one[key])).length;
    return { ...one, sharing: sharing('stem'), common: 2 * sharing('stem') > neighbours.length, same: inOneRow && sharing('hint') > 0 };
  });
  // Numbers that differ tell apart the buttons of one row, but only repeat what the rows of a list say.
  const [best] = scored.sort((a, b) => a.common - b.common || a.same - b.same || a.rank - b.rank || a.sharing - b.sharing);
  return { hint: best?.hint, hintSource: best?.source };
}

// Gives a hint to each control with no name, and to those that share a symbol as their name if it tells them apart.
function addHints(controls) {
  const nameless = controls.filter((control) => !control.name).map((control) => {
    const el = peek(control.handle);
    const parent = parentOf(el);
    return { control, el, hints: hintsOf(el), family: parent && parentOf(parent) };
  });
  nameless.forEach(({ control, el, hints, family }, i) => {
    const around = nameless.slice(Math.max(i - HINT_NEIGHBOURS, 0), i + HINT_NEIGHBOURS + 1);
    const siblings = around.filter((other) => other.el !== el && parentOf(other.el) === parentOf(el));
    const neighbours = siblings.length ? siblings : around.filter((other) => other.el !== el && other.family === family);
    Object.assign(control, bestHint(hints, neighbours.map((other) => other.hints), siblings.length > 0));
  });
  const symbols = controls.filter((control) => /^[^\p{L}\p{N}]+$/u.test(control.name) && !control.href);
  for (const group of Map.groupBy(symbols, (control) => control.name).values()) {
    // A symbol that every row of a list has is told apart by its row.
    if (group.length < 2 || group.length > 2 * HINT_NEIGHBOURS) continue;
    const hints = group.map((control) => bestHint(hintsOf(peek(control.handle)).filter(isTelling)));
    if (new Set(hints.map(({ hint }) => withoutDigits(hint))).size > 1) group.forEach((control, i) => Object.assign(control, hints[i]));
  }
}
