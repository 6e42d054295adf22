// The page for phones. Users' text goes in through textContent alone.
const $ = (id) => document.getElementById(id);
const CHANNELS = ["Red", "Green", "Blue"];

let status = null;
let screen = null;
let values = {}; // of that screen, and the wall's dimmer
let edits = 0; // tells a reply that is older than the last edit
let lastFailure = { text: "", until: 0 };
const sliders = [];

async function call(method, path, value) {
  const token = localStorage.getItem("token");
  const response = await fetch(`api/${path}`, {
    method,
    headers: token ? { Authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` } : {},
    body: value === undefined ? undefined : JSON.stringify(value),
    signal: AbortSignal.timeout(5000),
  }).catch(() => {
    throw new Error("The wall does not answer.");
  });
  $("login").hidden = response.status !== 401;
  const result = await response.json();
  if (response.status === 401 && !token) throw new Error("");
  if (!response.ok) throw new Error(result.error);
  return result;
}

function showProblem(text) {
  $("problem").textContent = text;
  $("problem").hidden = !text;
}

// Calls go one at a time and in order, so that Save or Undo never overtakes a slider.
const queue = [];
async function send(method, path, value) {
  ++edits;
  const superseded = queue.length > 1 && method === "PUT" && queue.at(-1)[1] === path;
  queue.splice(superseded ? -1 : queue.length, 1, [method, path, value]);
  if (queue.length > 1) return;
  for (; queue.length > 0; queue.shift()) {
    await call(...queue[0]).catch((error) => {
      lastFailure = { text: error.message, until: Date.now() + 8000 };
    });
  }
  refresh();
}

function addSlider(parent, row, channel) {
  const element = $("slider").content.firstElementChild.cloneNode(true);
  const [label, reset, typed, less, track, more] = element.children;
  const name = channel === undefined ? row.label : `${row.label} ${CHANNELS[channel]}`;
  label.textContent = row.unit ? `${name} (${row.unit})` : name;
  label.title = row.help;
  for (const [control, role] of [[track, ""], [typed, " value"], [less, " less"], [more, " more"]])
    control.ariaLabel = name + role;

  const neutral = [row.default].flat()[0];
  const moves = (index) => channel === undefined || index === channel;
  const read = () => {
    const moved = [values[row.key]].flat().filter((_, index) => moves(index));
    return moved.reduce((a, b) => a + b) / moved.length;
  };
  const tidy = (value) =>
    Number(Math.min(row.max, Math.max(row.min, Math.round(value / row.step) * row.step)).toFixed(6));
  // The default is at 0 on the track, and a taper gives more of the travel to values near it.
  const reach = (side) => (side < 0 ? neutral - row.min : row.max - neutral);
  if (reach(-1) === 0) track.min = 0;
  if (reach(1) === 0) track.max = 0;

  let gesture = 0;
  const write = (value, isRelative) => {
    const before = values[row.key];
    const group = [before].flat().filter((_, index) => moves(index));
    const keepsRatios = isRelative && row.multiplier && Math.min(...group) < Math.max(...group);
    const factor = Math.min(Math.max(value, row.step) / read(), row.max / Math.max(...group));
    const shift = Math.min(Math.max(value - read(), row.min - Math.min(...group)), row.max - Math.max(...group));
    const moved = (each) =>
      keepsRatios ? Number((each * factor).toPrecision(6)) : tidy(isRelative ? each + shift : value);
    values[row.key] = Array.isArray(before)
      ? before.map((each, index) => (moves(index) ? moved(each) : each))
      : tidy(value);
    const step = gesture ? `?gesture=${gesture}` : "";
    const owner = row.calibration ? `screens/${encodeURIComponent(screen)}` : "wall";
    send("PUT", `${owner}/${row.key}${step}`, values[row.key]);
    for (const show of sliders) show();
  };
  track.oninput = () => {
    gesture ||= Date.now();
    const at = track.valueAsNumber;
    write(neutral + Math.sign(at) * Math.abs(at) ** row.taper * reach(at), true);
  };
  track.onchange = track.onpointercancel = () => (gesture = 0);
  const nudge = Math.max(row.step, (row.max - row.min) / 400 / row.taper ** 2);
  less.onclick = () => write(read() - nudge, true);
  more.onclick = () => write(read() + nudge, true);
  reset.onclick = () => write(neutral, false);
  typed.onchange = () => {
    const value = parseFloat(typed.value.replace(",", "."));
    typed.blur();
    if (value >= row.min && value <= row.max) return write(value, false);
    lastFailure = { text: `${name} goes from ${row.min} to ${row.max}.`, until: Date.now() + 8000 };
    refresh();
  };
  sliders.push(() => {
    const offset = read() - neutral;
    if (!gesture) track.value = Math.sign(offset) * (Math.abs(offset) / (reach(offset) || 1)) ** (1 / row.taper);
    if (document.activeElement !== typed) typed.value = Number(read().toFixed(6));
    reset.disabled = [values[row.key]].flat().every((each, index) => !moves(index) || each === neutral);
  });
  parent.append(element);
}

async function build() {
  const [rows, patterns] = await Promise.all([call("GET", "parameters"), call("GET", "patterns")]);
  if (sliders.length > 0) return;
  for (const pattern of patterns) $("pattern").add(new Option(pattern.label, pattern.name));
  addSlider($("dimmer"), rows.find((row) => row.key === "dimmer"));
  for (const row of rows.filter((each) => each.calibration)) {
    addSlider($("sliders"), row);
    if (!Array.isArray(row.default)) continue;
    const channels = $("sliders").appendChild(document.createElement("details"));
    channels.appendChild(document.createElement("summary")).textContent = `${row.label} by channel`;
    for (const channel of CHANNELS.keys()) addSlider(channels, row, channel);
  }
}

function showChips(parent, names, pressed, onPress) {
  if (parent.dataset.names !== JSON.stringify(names)) {
    parent.dataset.names = JSON.stringify(names);
    parent.replaceChildren(
      ...names.map((name) =>
        Object.assign(document.createElement("button"), { textContent: name, onclick: () => onPress(name) })),
    );
  }
  for (const chip of parent.children) chip.ariaPressed = chip.textContent === pressed;
}

let wanted = null; // the screen that was tapped; the sliders follow once its values have come
function show() {
  $("wall").textContent = (status.wall || "Untitled wall") + (status.unsaved ? " •" : "");
  $("undo").disabled = !status.can_undo;
  $("redo").disabled = !status.can_redo;
  $("save").disabled = !status.unsaved;
  showChips($("screens"), status.screens, screen, (name) => {
    wanted = name;
    ++edits;
    refresh();
  });
  showChips($("presets"), status.presets, null, (name) =>
    send("POST", `presets/${encodeURIComponent(name)}/recall`));
  $("presets-heading").hidden = status.presets.length === 0;
  if (document.activeElement !== $("pattern")) $("pattern").value = status.pattern ?? "";
  $("identify").ariaPressed = status.identify;
  $("blackout").ariaPressed = status.blackout;
  $("paused").ariaPressed = status.transport.paused;
  $("item").textContent = status.transport.item;
  $("figures").textContent =
    `${status.fps.toFixed(1)} frames a second on ${status.backend.toUpperCase()}, ${status.missed} missed`;
  for (const each of sliders) each();
  document.querySelector("main").hidden = false;
}

async function refresh() {
  const editsBefore = edits;
  try {
    const latest = await call("GET", "status");
    if (sliders.length === 0) await build();
    const name = latest.screens.includes(wanted) ? wanted : latest.screens[0];
    const its = await call("GET", `screens/${encodeURIComponent(name)}`);
    its.dimmer = await call("GET", "wall/dimmer");
    if (edits !== editsBefore || queue.length > 0) return;
    [status, screen, values] = [latest, name, its];
    show();
    showProblem(Date.now() < lastFailure.until ? lastFailure.text : status.wall_problem || status.transport.problem);
  } catch (error) {
    showProblem(error.message);
  }
}

for (const action of ["undo", "redo", "save"]) $(action).onclick = () => send("POST", action);
for (const action of ["previous", "next"]) $(action).onclick = () => send("POST", `transport/${action}`);
for (const flag of ["identify", "blackout"]) $(flag).onclick = () => send("PUT", flag, !status[flag]);
$("paused").onclick = () => send("PUT", "transport/paused", !status.transport.paused);
$("pattern").onchange = () => send("PUT", "pattern", $("pattern").value);
$("login").onsubmit = (event) => {
  event.preventDefault();
  localStorage.setItem("token", $("token").value.trim());
  refresh();
};

// A link may carry the token after its #, which browsers never send.
function start() {
  if (location.hash.startsWith("#token=")) {
    // Browsers escape these four there, and nothing else that a token can hold.
    const token = location.hash.slice("#token=".length).replace(/%(22|3C|3E|60)/g, decodeURIComponent);
    localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
  refresh();
}
addEventListener("hashchange", start);
start();
setInterval(() => document.hidden || refresh(), 1000);
