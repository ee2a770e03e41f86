// Asks a code editor for its whole text, of which it draws only the lines in view. This runs among the page's own
// scripts, on an element that matches CODE_EDITORS in script/editor.js.
function () {
  const content = this.querySelector('.cm-content');
  const askers = [
    () => this.CodeMirror.getValue(),
    () => content.cmView.view.state.doc.toString(),
    () => content.cmTile.view.state.doc.toString(),
    () => this.env.editor.getValue(),
    () => window.monaco.editor.getModel(window.monaco.Uri.parse(this.dataset.uri)).getValue(1),
  ];
  for (const ask of askers) {
    try {
      const text = ask();
      if (typeof text === 'string') return text;
    } catch {
      // It is another kind of editor.
    }
  }
}
