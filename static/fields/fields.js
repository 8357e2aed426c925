// After a filter is turned on or off, the results are seen from their start and the focus stays.
document.getElementById("found").addEventListener("htmx:afterSettle", ({ detail }) => {
  const link = detail.requestConfig?.elt;
  if (!link?.matches("a")) return;
  const facet = link.id && document.getElementById(link.id);
  (facet || document.getElementById("count")).focus({ preventScroll: true });
  window.scrollTo(0, 0);
  if (!facet) return;
  // The list of facets scrolls by itself, so this does not move the page.
  const list = facet.closest(".facets");
  const [inner, outer] = [facet, list].map((each) => each.getBoundingClientRect());
  const height = Math.min(outer.bottom, innerHeight) - outer.top;
  if (inner.bottom > outer.top + height) list.scrollTop += inner.top - outer.top - height / 2;
  if (inner.right > outer.right) list.scrollLeft += inner.left - outer.left;
});
