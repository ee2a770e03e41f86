// Empties sessionStorage, which no protocol command reaches once the page has
// gone. It does so at each step of leaving, after the page's own handlers.
() => {
  for (const type of ['pagehide', 'visibilitychange', 'unload']) {
    addEventListener(type, () => sessionStorage.clear());
  }
}
