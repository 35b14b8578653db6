// What every page has: a header, messages, and ways to make elements. Text is never markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Set custom properties, such as a livery's --main. */
export function styled(target, properties) {
  for (const [name, value] of Object.entries(properties)) {
    target.style.setProperty(`--${name}`, value);
  }
  return target;
}

export function choice(group, value, ...content) {
  const input = element("input", { type: "radio", name: group, value });
  return element("label", { className: "choice" }, input, ...content);
}

export const chosen = (group) => document.querySelector(`[name=${group}]:checked`)?.value;

export function setOptions(select, values, selected) {
  select.replaceChildren(
    ...values.map((value) => new Option(value, value, false, value === selected)),
  );
}

export function facts(pairs) {
  return pairs.flatMap(([name, ...value]) => [
    element("dt", {}, name),
    element("dd", {}, ...value),
  ]);
}

const shownData = new WeakMap();

/** Fill `parent` anew only when `data` has changed, so that a click or the focus is not lost. */
export function show(parent, data, build) {
  const text = JSON.stringify(data);
  if (shownData.get(parent) !== text) parent.replaceChildren(...build(data));
  shownData.set(parent, text);
}

export function tell(message, role = "status") {
  document.querySelector(".toast")?.remove();
  const toast = element("p", { className: "toast", role }, message);
  document.body.append(toast);
  setTimeout(() => toast.remove(), 2500 + 60 * message.length);
}

export const isTyping = (event) =>
  event.target.matches("select, input:not([type=radio], [type=range])");

/** Take a file from a chooser, or dropped anywhere on the page. */
export function onFile(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) take(file);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
  });
}

function addHeader() {
  const pages = { Play: "/", Constructor: "/constructor/", Replays: "/replay/", API: "/docs/" };
  const here = location.pathname.replace("/battle/", "/");
  const links = Object.entries(pages).map(([name, href]) =>
    element("a", { href, ariaCurrent: href === here ? "page" : null }, name),
  );
  const icon = element("img", { src: "/shared/icon.svg", alt: "" });
  const properties = { href: "/", className: "brand", ariaLabel: "tankarena" };
  const brand = element("a", properties, icon, element("span", {}, "tankarena"));
  document.body.prepend(element("header", {}, brand, ...links));
}

function forgetToken() {
  const address = new URL(location);
  address.searchParams.delete("token"); // it is in a cookie by now
  history.replaceState(null, "", address);
}

addHeader();
forgetToken();
addEventListener("unhandledrejection", (event) => tell(event.reason.message, "alert"));
