// What surrounds the canvas.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function showProblem(message) {
  document.body.replaceChildren(element("p", { role: "alert" }, message));
}

export function showInLongPage() {
  const address = new URL(location);
  address.searchParams.delete("page");
  const frame = element("iframe", { src: address, title: document.title });
  // Until a click moves the focus into the frame, Space both flaps and scrolls this page.
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, ({ code, repeat }) =>
      frame.contentWindow.dispatchEvent(new KeyboardEvent(type, { code, repeat })),
    );
  }
  const tips = Array.from({ length: 40 }, (_, index) =>
    element("p", {}, `Tip ${index + 1}. Stay low in the gap, and flap just before you must.`),
  );
  document.body.className = "long";
  document.body.replaceChildren(frame, ...tips);
  window.flapState = () => frame.contentWindow.flapState();
}

export function surroundWithAdverts(canvas) {
  const link = (content, className = "") => element("a", { href: "#away", className }, content);
  const advert = (text, style) => link(element("span", {}, text), `advert ${style}`);
  document.body.className = "adverts";
  canvas.before(
    element("nav", {}, link("Home"), link("More games"), link("Sign in")),
    advert("PLAY NOW", "stripes"),
  );
  canvas.after(advert("START", "blink"));
  window.strayClicks = 0;
  addEventListener("pointerdown", (event) => event.target.closest("a") && window.strayClicks++);
  addEventListener("click", (event) => event.preventDefault());
}
