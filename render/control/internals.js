// Runs before a document's own scripts. A custom element may keep its role and states in ElementInternals, which no other
// script can read, so each such element answers an event from script/component.js with them.
(() => {
  const PROPERTIES = ['role', 'ariaLabel', 'ariaChecked', 'ariaPressed', 'ariaSelected', 'ariaExpanded', 'ariaDisabled', 'ariaHasPopup', 'ariaValueNow', 'ariaValueText'];
  const {CustomEvent} = window;
  const {apply} = Reflect;
  const {stringify} = JSON;
  const {addEventListener, dispatchEvent} = EventTarget.prototype;
  HTMLElement.prototype.attachInternals = new Proxy(HTMLElement.prototype.attachInternals, {
    apply(attach, el, args) {
      const internals = apply(attach, el, args);
      const answer = () => apply(dispatchEvent, el, [new CustomEvent('swarmtab-internals', {detail: stringify(internals, PROPERTIES)})]);
      apply(addEventListener, el, ['swarmtab-ask', answer]);
      return internals;
    },
  });
})();
