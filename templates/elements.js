// Names, source and output are hostile. They enter a page here, and only as text.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const badge = (colour, text) => element("span", { class: `mark ${colour}` }, element("b", {}, text));
const captioned = (caption, content) => element("figure", {}, element("figcaption", {}, caption), content);

// A path that may break after its slashes.
const breakable = (name) => name.split(/(?<=\/)/).flatMap((part) => [part, element("wbr", {})]);

// Each row is a list of its cells' contents.
function table(headings, rows) {
  const head = element("tr", {}, headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map((cells) => element("tr", {}, cells.map((content) => element("td", {}, content))));
  return element("div", { class: "scroll" }, element("table", {}, element("thead", {}, head), element("tbody", {}, body)));
}
