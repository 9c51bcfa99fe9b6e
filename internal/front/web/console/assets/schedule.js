// The week that is shown is for the sessions as they were, so say when they have changed.
on("change", "[data-session]", (_, event) => {
  if (/minutes|interviewers/.test(event.target.name)) document.querySelector("[data-outdated]").hidden = false;
});
