// Elements are only ever made here, from text nodes and attributes, so users' text cannot become markup.

/** h("a.button", {href, onclick}, "text", child, [more]). Null and false leave an attribute or a child out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...flat(children));
  return element;
}

/** Sets custom properties, which the page's policy allows where it forbids a `style` attribute. */
export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(`--${name}`, value);
  return element;
}

/** Replaces the children, without losing the keyboard's place among them. */
export function fill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement.id;
  container.replaceChildren(...flat(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** As fill, for content that is polled: a selection or a click in progress survives if nothing changed. */
export function refresh(container, child) {
  if (!child.isEqualNode(container.firstChild)) fill(container, child);
}

/** Tells a screen reader of a change that the eye would notice by itself. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

const present = (value) => value !== null && value !== undefined && value !== false;
const flat = (children) => children.flat(Infinity).filter(present);
