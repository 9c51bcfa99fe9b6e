// The board. Dragging a card and the arrow keys both press a button of its Move menu.

let draggedCard;

function moveButton(card, lane) {
  return [...(card?.querySelectorAll("button[name=stage]") ?? [])].find((button) => button.value === lane?.dataset.lane);
}

function moveCard(card, lane) {
  const button = moveButton(card, lane);
  button?.form.requestSubmit(button);
}

on("dragstart", "[data-card]", (card, event) => {
  draggedCard = card;
  event.dataTransfer.effectAllowed = "move";
  event.dataTransfer.setData("application/x-card", card.dataset.card);
});

on("dragend", "[data-card]", () => {
  draggedCard = undefined;
  document.querySelector(".lane.over")?.classList.remove("over");
});

on("dragover", "[data-lane]", (lane, event) => {
  if (!moveButton(draggedCard, lane)) return;
  event.preventDefault();
  lane.classList.add("over");
});

on("dragleave", "[data-lane]", (lane) => lane.classList.remove("over"));

on("drop", "[data-lane]", (lane, event) => {
  event.preventDefault();
  moveCard(draggedCard, lane);
});

// The arrows go from card to card. With Shift, left and right move the card by one stage.
on("keydown", "[data-card]", (card, event) => {
  const sideways = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  const upright = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  if (!(sideways ?? upright) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  let lane = card.closest("[data-lane]")[sideways];
  if (upright) card[upright]?.querySelector("a").focus();
  else if (event.shiftKey && !event.repeat) moveCard(card, lane);
  else if (!event.shiftKey) {
    while (lane && !lane.querySelector("[data-card]")) lane = lane[sideways];
    lane?.querySelector("[data-card] a").focus();
  }
});

on("click", "[data-more]", async (link, event) => {
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  const response = await fetch(link.href).catch(() => undefined);
  const page = response?.ok && parsePage(await response.text()).querySelector("[data-lane]");
  if (!page) {
    location.assign(link.href); // which shows what is wrong
    return;
  }
  const cards = [...page.querySelectorAll("[data-card]")];
  link.closest("[data-lane]").querySelector("ol").append(...cards);
  link.replaceWith(...page.querySelectorAll("[data-more]"));
  cards[0]?.querySelector("a").focus();
});
