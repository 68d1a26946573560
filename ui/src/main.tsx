/** Starts the page. */

import { render } from "preact";

import { App } from "./app.tsx";

// The webview's own menu offers Back and Reload. It is kept where it offers Copy and Paste.
addEventListener("contextmenu", (event) => {
  const isField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!isField && getSelection()?.isCollapsed) event.preventDefault();
});

render(<App />, document.body);
