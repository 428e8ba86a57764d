const specs = JSON.parse(document.getElementById("charts").textContent);
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const chosen = byId("chosen");
const weight = byId("weight");
const views = new Map();
const NARROWEST_PANEL = 150;

// A saved figure has a fixed size, a title and a key. Here the page gives all three.
function fitted(figure, room) {
  const { title, ...spec } = structuredClone(figure);
  const { margin, square, least = 0, most = Infinity } = spec.usermeta;
  const width = Math.min(Math.max(room, least), most);
  spec.padding = 0;
  spec.background = null;
  spec.config.legend.disable = true;
  spec.config.axisBand.labelLimit = Math.min(190, 0.42 * room);
  if (spec.facet) {
    const gap = spec.config.facet.spacing;
    spec.columns = Math.max(1, Math.min(spec.columns, Math.floor((width + gap) / (NARROWEST_PANEL + gap))));
    spec.spec.width = (width + gap) / spec.columns - gap - margin - 5;
    spec.config.header.labelLimit = spec.spec.width;
  } else if (square) {
    Object.assign(spec, { width, height: width, autosize: "none" });
  } else if (margin) {
    // A fixed margin keeps the chart still while its labels change.
    const padding = { left: margin, right: 14, top: 8, bottom: 22 };
    Object.assign(spec, { width: width - margin - padding.right, padding, autosize: "none" });
  } else {
    Object.assign(spec, { width, padding: 3, autosize: { type: "fit-x", contains: "padding" } });
  }
  return spec;
}

async function draw(element) {
  const name = element.dataset.chart;
  views.get(name)?.finalize();
  const spec = fitted(specs[name], element.clientWidth);
  for (const param of spec.params ?? []) param.value = parameters()[param.name] ?? param.value;
  const { view } = await vegaEmbed(element, spec, { actions: false, renderer: "svg" });
  views.set(name, view);
  if (spec.usermeta.square) {
    view.addEventListener("click", (_, item) => item?.datum?.topic != null && open(item.datum.topic));
  }
}

let drawing = Promise.resolve();
let drawnWidth = 0;
function drawAll() {
  drawing = drawing.then(async () => {
    const width = document.querySelector("main").clientWidth;
    if (width === drawnWidth) return;
    drawnWidth = width;
    for (const element of all(".chart")) {
      await draw(element);
      await new Promise((resume) => setTimeout(resume)); // lets the page paint and scroll
    }
    update();
    document.body.dataset.drawn = width;
  });
}

function parameters() {
  return { topic: Number(chosen.value), weight: weight?.valueAsNumber };
}

function update() {
  for (const panel of all(".panel")) panel.classList.toggle("chosen", panel.dataset.topic === chosen.value);
  if (weight) byId("weight-shown").textContent = `λ = ${weight.valueAsNumber.toFixed(1)}`;
  for (const [name, view] of views) {
    if (!specs[name].params) continue;
    for (const param of specs[name].params) view.signal(param.name, parameters()[param.name] ?? param.value);
    view.runAsync();
  }
}

function open(topic) {
  chosen.value = topic;
  update();
  byId("detail").scrollIntoView();
}

function step(by) {
  chosen.selectedIndex = (chosen.selectedIndex + by + chosen.length) % chosen.length;
  update();
}

chosen.addEventListener("change", update);
weight?.addEventListener("input", update);
byId("previous").addEventListener("click", () => step(-1));
byId("next").addEventListener("click", () => step(1));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a.topic");
  if (!link) return;
  event.preventDefault();
  open(link.hash.replace("#topic-", ""));
});
addEventListener("beforeprint", () => all("details").forEach((folded) => (folded.open = true)));
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawAll, 200);
});

document.body.classList.add("scripted");
update();
await document.fonts.load('12px "Noto Sans KR"'); // Vega measures its labels
drawAll();
