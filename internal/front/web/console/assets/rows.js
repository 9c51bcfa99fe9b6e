// Adds, orders and removes the questions, stages and criteria of a posting. The server reads the rows in
// the order that they stand in, so a new one only needs names of its own.

let rowsAdded = 0;

on("click", "[data-rows] [data-add]", (button) => {
  const section = button.closest("[data-rows]");
  const list = section.querySelector("ol");
  list.insertAdjacentHTML("beforeend", section.querySelector("template").innerHTML.replaceAll("ROW", `new${++rowsAdded}`));
  list.lastElementChild.querySelector("[type=text]").focus();
});

on("click", "[data-rows] [type=button]", (button) => button.dispatchEvent(new Event("input", { bubbles: true })));

// The neighbour moves, not the row, so that the button keeps the focus.
on("click", "[data-rows] [data-up]", (button) => {
  const row = button.closest("li");
  if (row.previousElementSibling) row.after(row.previousElementSibling);
});

on("click", "[data-rows] [data-down]", (button) => {
  const row = button.closest("li");
  if (row.nextElementSibling) row.before(row.nextElementSibling);
});

on("click", "[data-rows] [data-remove]", (button) => {
  button.closest("[data-rows]").querySelector("[data-add]").focus();
  button.closest("li").remove();
});
