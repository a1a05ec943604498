// What the recording was taken to be, which the viewer can correct.

import { h, select } from "./dom.js";
import { className, domainChoices } from "./format.js";

export function kindPicker(session) {
  const { domain, domains, is_tagged } = session.recording;
  const choices = domainChoices(domains.filter(({ is_sport }) => is_sport || !is_tagged));
  if (!choices.some(([name]) => name === domain)) choices.unshift([domain, className(domain)]);
  const onchange = async () => {
    // A style and a plotline belong to a domain.
    if (!(await session.setOptions({ domain: picker.value, style: null, plotline: null }))) picker.value = domain;
  };
  const picker = select({ onchange, "aria-label": "It is", "data-key": "domain", "data-shortcuts": true }, choices, domain);
  return h("label.kind", h("h3", "It is"), picker);
}
