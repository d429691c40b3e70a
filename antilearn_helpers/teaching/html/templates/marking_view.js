// What the page shows. HTML comes only from the server's templates, which escape students' text.

const $ = (selector) => document.querySelector(selector);

const view = {
  student: null, // the student who was looked up: { id, answers }
  queue: [], // the answers that the arrows move through
  target: null, // the answer that was asked for
  answer: null, // the same with its content, once it is on the screen and can be marked
  isFinished: false,
};

const queues = new Map();
for (const answer of data.answers) {
  if (!queues.has(answer.part)) queues.set(answer.part, []);
  queues.get(answer.part).push(answer);
}

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const drawn = new WeakMap();

/** Replace a node's children only when `facts` change, so that a click in progress still lands. */
function redraw(node, facts, children) {
  const key = JSON.stringify(facts);
  if (drawn.get(node) !== key) node.replaceChildren(...children());
  drawn.set(node, key);
}

function say(selector, text) {
  Object.assign($(selector), { textContent: text, hidden: !text });
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const contents = new Map();
const READ_AHEAD = 8;

function contentOf(answer) {
  if (!contents.has(answer.id)) {
    const content = fetchContent(answer.work, answer.part);
    content.catch(() => contents.delete(answer.id));
    contents.set(answer.id, content);
    if (contents.size > 4 * READ_AHEAD) contents.delete(contents.keys().next().value);
  }
  return contents.get(answer.id);
}

/** The waiting answers of the queue, from just after the open one round to just before it. */
function waitingAhead() {
  const at = view.queue.findIndex((answer) => answer.id === view.target?.id);
  return [...view.queue.slice(at + 1), ...view.queue.slice(0, Math.max(at, 0))].filter(isWaiting);
}

async function show(answer) {
  Object.assign(view, { target: answer, answer: null, isFinished: false });
  view.queue = view.student?.answers ?? queues.get(answer?.part) ?? [];
  let content = null;
  try {
    content = answer && (await contentOf(answer));
  } catch (error) {
    if (view.target === answer) $("#answer").replaceChildren(element("p", { className: "note" }, error.message));
  }
  if (view.target !== answer) return;
  view.answer = content;
  $("#answer-card").hidden = !answer;
  for (const id of ["#prompt", "#elsewhere", "#judging"]) $(id).hidden = !content;
  if (content) drawAnswer(content);
  draw();
  waitingAhead().slice(0, READ_AHEAD).forEach(contentOf);
}

function drawAnswer(answer) {
  const part = data.parts[answer.part];
  document.activeElement.closest("#mark") && document.activeElement.blur();
  $("#answer").innerHTML = answer.html;
  for (const name of ["prompt", "model"]) {
    redraw($(`#${name} .prose`), answer.part, () => [element("div", { innerHTML: part[name] })]);
  }
  const extras = [];
  if (answer.ownCells) extras.push(`${counted(answer.ownCells, "cell")} of their own`);
  if (answer.files) extras.push(counted(answer.files, "file"));
  $("#elsewhere span").textContent = extras.length
    ? `Also handed in: ${extras.join(" and ")}`
    : "Their pictures and other answers";
  $("#elsewhere").classList.toggle("has-more", extras.length > 0);
  showElsewhere(answer.isBlank);
  say("#refusal", "");
  $("#reading").scrollTop = 0;
  if (!view.student) withStorage((storage) => storage.setItem(PREFIX + "at", answer.id));
}

async function showElsewhere(isOpen) {
  const [answer, place] = [view.answer, $("#elsewhere > div")];
  for (const link of place.querySelectorAll("[data-kind]")) URL.revokeObjectURL(link.href);
  place.replaceChildren();
  $("#elsewhere").open = isOpen;
  if (!isOpen) return;
  const content = await fetchContent(answer.work).catch((error) => ({ error }));
  if (view.answer !== answer) return;
  if (content.error) return place.replaceChildren(content.error.message);
  place.innerHTML = content.html;
  for (const link of place.querySelectorAll("[data-kind]")) {
    const { address, kind } = link.dataset;
    const bytes = Uint8Array.from(atob(address.split(",")[1]), (letter) => letter.charCodeAt(0));
    link.href = URL.createObjectURL(new Blob([bytes], { type: kind }));
    const src = `${link.href}#navpanes=0&view=FitH`;
    if (kind === "application/pdf") link.after(element("iframe", { src, title: "A PDF" }));
  }
}

function draw() {
  drawSaving();
  drawTabs();
  drawFinished();
  if (view.answer) drawMark(view.answer, markOf(view.answer));
  drawProblem();
}

function drawSaving() {
  const count = saving.entries.size;
  let alarm = "";
  if (saving.failure) {
    const kept = saving.storageFailed ? ". Do not close this tab." : ", which this browser will keep.";
    alarm = count ? `NOT SAVED: ${counted(count, "mark")}${kept} ${saving.failure}` : saving.failure;
  } else if (isShare && saving.storageFailed) {
    alarm = "This browser cannot keep your marks. Download them before you close or reload this tab.";
  }
  $("#alarm").hidden = !alarm;
  $("#alarm p").textContent = alarm;
  $("#alarm button").hidden = !count;
  let state = count ? "Saving…" : "All marks saved";
  if (isShare) {
    const where = saving.downloaded === allStamps() ? "all downloaded" : "not yet downloaded";
    state = count ? `${counted(count, "mark")} kept in this browser, ${where}` : "";
  }
  $("#saved").textContent = alarm ? "" : state;
}

function drawTabs() {
  const tabs = [];
  if (view.student) {
    tabs.push({ title: "← The class", note: "Esc", go: () => press("Escape") });
    for (const answer of view.student.answers) {
      const note = `${markOf(answer).score ?? answer.automatic ?? "?"}/${answer.points}`;
      tabs.push({ part: answer.part, note, waits: isWaiting(answer), go: () => moveTo(answer) });
    }
  } else {
    for (const [part, queue] of queues) {
      const left = queue.filter(isWaiting).length;
      const note = left ? `${left} of ${queue.length} to mark` : `${queue.length} marked`;
      tabs.push({ part, note, waits: left > 0, go: () => moveTo(firstOf(queue)) });
    }
    const needing = data.students?.filter((student) => student.needs).length;
    if (needing) tabs.push({ title: "Other work to look at", note: needing, waits: true, go: () => press("/") });
  }
  redraw($("#tabs"), [tabs, view.target?.part, view.student?.answers], () =>
    tabs.map(({ part, title, note, waits, go }) => {
      const small = element("small", { className: waits ? "waiting" : "" }, note);
      const tab = element("button", { onclick: go }, title ?? titleOf(part), small);
      tab.setAttribute("aria-current", Boolean(part) && part === view.target?.part);
      return tab;
    }),
  );
}

const titleOf = (part) => data.parts[part]?.title ?? part;
const firstOf = (queue) => queue.find(isWaiting) ?? queue[0];

function drawFinished() {
  const isDone = !view.student && (view.isFinished || !view.target) && !data.answers.some(isWaiting);
  const needing = data.students?.some((student) => student.needs);
  let next = `Next, in the terminal: antilearn feedback ${data.assignment}`;
  if (needing) next = "Press / for the other work that needs a person.";
  if (isShare) next = "Press D to download your marks, and send that file back.";
  say("#finished", isDone ? `Every answer is marked. ${next}` : "");
}

function drawMark(answer, mark) {
  const [part, items] = [data.parts[answer.part], itemsOf(answer)];
  const at = view.queue.findIndex(({ id }) => id === answer.id) + 1;
  $("#place").textContent = view.student ? titleOf(answer.part) : `Answer ${at} of ${view.queue.length}`;

  redraw($("#items"), [items, mark.ticks], () =>
    items.map((item, index) => {
      const words = element("span", { innerHTML: item.criterion });
      words.append(element("small", { innerHTML: `If missing, they read: ${item.missing}` }));
      const number = String(index + 1);
      const button = element("button", { className: "item" }, element("kbd", {}, number), words);
      button.append(element("b", {}, item.points));
      button.dataset.key = number;
      button.setAttribute("role", "checkbox");
      button.setAttribute("aria-checked", Boolean(mark.ticks[item.id]));
      return button;
    }),
  );

  const isOverrule = needsReason(answer);
  if (!draft.score) $("#score").value = mark.score ?? "";
  if (!draft.comment && document.activeElement !== $("#comment")) $("#comment").value = mark.comment;
  $("#score").placeholder = answer.automatic ?? "";
  $("#comment").rows = Math.min($("#comment").value.split("\n").length, 8);
  $("#comment").placeholder = isOverrule
    ? "The reason for overruling the checks, which the student reads (C)"
    : "A comment for the student, if you wish (C)";
  const extra = data.marks[answer.id]?.extra_credit;
  $("#out-of").textContent = `/ ${answer.points}${extra ? `, and ${extra} extra` : ""}`;
  let source = `Given by ${mark.marker || "someone in Formgrader"}`;
  if (mark.score === null) source = answer.automatic === null ? "Not marked" : "Given automatically";
  $("#given-by").textContent = source;

  const notes = [part?.problem];
  if (mark.outdated) notes.push("The answer or its scheme has changed since this mark. Mark it again, or press K to keep it.");
  if (openElsewhere[answer.id]) notes.push(`${openElsewhere[answer.id]} has this answer open too.`);
  say("#about", notes.filter(Boolean).join(" "));
  $("#shortcuts [data-key=k]").hidden = !mark.outdated;
  $("#shortcuts [data-key=p]").hidden = isShare || !items.length;
  drawComments(answer);
}

const needsReason = (answer) => !data.parts[answer.part]?.byHand && answer.automatic !== null;

/** The comments that others of this question have, commonest first, that hold what is typed. */
function drawComments(answer) {
  const counts = new Map();
  for (const other of queues.get(answer.part) ?? []) {
    const text = other.id === answer.id ? "" : markOf(other).comment;
    if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const typed = $("#comment").value.toLowerCase();
  const fitting = [...counts.keys()].filter((text) => fits(text, typed) && text.toLowerCase() !== typed);
  const most = document.activeElement === $("#comment") ? 8 : 0;
  const texts = fitting.sort((a, b) => counts.get(b) - counts.get(a)).slice(0, most);
  redraw($("#comments"), texts, () =>
    texts.map((text) => element("button", { title: text, tabIndex: -1, onclick: () => reuse(text) }, text)),
  );
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const fits = (text, typed) => folded(typed).split(/[\s,]+/).every((word) => folded(text).includes(word));

function drawFinder() {
  const typed = $("#finder input").value.trim();
  const found = data.students.filter((s) => (typed ? fits(`${s.name} ${s.id}`, typed) : s.needs));
  found.sort((a, b) => (b.id === typed) - (a.id === typed));
  const buttons = found.slice(0, typed ? 12 : undefined).map(({ id, name, needs }) => {
    const notes = [element("span", { className: "soft" }, ` ${name && id} `), element("span", { className: "reason" }, needs)];
    return element("button", { tabIndex: -1, onclick: () => openStudent(id) }, name || id, ...notes);
  });
  buttons[0]?.classList.add("chosen");
  $("#finder .choices").replaceChildren(...(buttons.length || !typed ? buttons : ["Nobody has that name."]));
}

function drawProblem() {
  const [id, problem] = [...saving.problems][0] ?? [];
  if (!id || $("#problem").open) return;
  const title = titleOf(saving.entries.get(id).part);
  const isConflict = problem.kind === "conflict";
  $("#problem p").textContent = `${title}: ${problem.reason}`;
  $("#insist").hidden = !isConflict;
  $("#drop").textContent = isConflict ? "Keep theirs" : "Look at it again";
  $("#problem").dataset.answer = id;
  $("#problem").showModal();
  if (!view.student && view.target?.id !== id) {
    const answer = data.answers.find((answer) => answer.id === id);
    if (answer) moveTo(answer);
  }
}

function showNews(lines) {
  $("#news pre").textContent = lines.join("\n");
  if (lines.length && !$("#news").open) $("#news").showModal();
}
