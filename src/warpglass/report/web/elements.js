// Builds elements. Strings only ever become text nodes or attribute values, so users' text cannot become markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null) element.append(child);
  }
  return element;
}

// An attribute whose value is a function is a listener. Null attributes and children are left out.
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function byId(id) {
  return document.getElementById(id);
}

function show(id, ...children) {
  byId(id).replaceChildren();
  filled(byId(id), {}, children);
}

function caption(...children) {
  return html("p", { class: "caption" }, children);
}

function bar(fraction, isBinding = false) {
  const part = html("div", { style: `width: ${100 * clamp(fraction || 0, 0, 1)}%` });
  return html("div", { class: isBinding ? "bar binding" : "bar" }, part);
}

// Each row has a name, a fraction, a figure, and whether it binds.
function bars(rows) {
  const cells = rows.map((row) => [
    html(row.isBinding ? "b" : "span", {}, row.name),
    bar(row.fraction, row.isBinding),
    html("span", { class: "amount" }, row.figure),
  ]);
  return html("div", { class: "bars" }, cells);
}

function table(headings, rows) {
  return html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows));
}

// Lets the up and down arrows, Home and End choose among a list's buttons.
function chooseWithArrows(list, selector) {
  list.addEventListener("keydown", (event) => {
    const buttons = [...list.querySelectorAll(selector)];
    const index = buttons.indexOf(document.activeElement);
    const next = buttons[{ ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: buttons.length - 1 }[event.key]];
    if (index < 0 || !next) return;
    event.preventDefault();
    next.focus();
    next.click();
  });
}

// Scrolls a list, but not the page, until an item is in view.
function reveal(list, item) {
  const top = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  const margin = 24;
  if (top < margin || top + item.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 2;
}
