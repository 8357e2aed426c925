// The form's options go in the address. Files do not fit there, so with any it is posted.
const form = document.getElementById("options");
const fileFields = [...form.querySelectorAll("[type=file]")].map(({ name }) => name);

form.addEventListener("htmx:configRequest", ({ detail }) => {
  const given = fileFields.flatMap((name) => detail.formData.getAll(name));
  if (given.some((each) => each.name || each.trim?.())) Object.assign(detail, { verb: "post", useUrlParams: false });
  else for (const name of [...fileFields, "csrfmiddlewaretoken"]) detail.formData.delete(name);
});
