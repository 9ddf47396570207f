// The view turns its parts without a request, so the address, the tabs and the form are told where it is.

import "./discourse-view.js";

function at(address, skip) {
  const url = new URL(address);
  for (const name of ["skip", "start", "end", "page"]) url.searchParams.delete(name);
  if (skip) url.searchParams.set("skip", skip);
  return url;
}

document.addEventListener("turned", ({ detail: skip }) => {
  history.replaceState(null, "", at(location.href, skip));
  for (const tab of document.querySelectorAll(".tabs a")) tab.href = at(tab.href, skip);
  document.querySelector(".resolver [name=skip]").value = skip;
});
