// Builds the page in the browser, as a single-page application would.
fetch("/content" + location.pathname)
  .then((reply) => reply.text())
  .then((html) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    document.title = page.title;
    document.getElementById("app").replaceChildren(...page.body.childNodes);
  });
