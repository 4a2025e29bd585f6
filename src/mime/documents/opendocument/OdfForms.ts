/** What the forms in an OpenDocument file show. */
import { children, type Element, integer, isTrue } from "../files/Xml.ts";
import { oneLine, tickBox } from "../text/Marks.ts";
import { omit } from "../text/Omissions.ts";

/** A tick box or list that came from Word. Any other such field keeps its text in the paragraph. */
export const formValue = (field: Element): string => {
  const values = (name: string) =>
    children(field, "param").flatMap(({ attributes }) =>
      attributes["name"] === name ? [attributes["value"] ?? ""] : [],
    );
  const { type = "" } = field.attributes;
  if (type.endsWith("FORMCHECKBOX")) return tickBox(isTrue(values("Checkbox_Checked")[0]));
  return values("Dropdown_ListEntry")[integer(values("Dropdown_Selected")[0], 0)] ?? "";
};

export const controlText = (control: Element | undefined, warnings: Set<string>): string => {
  const { label = "", "current-state": state, "current-selected": selected, ...rest } = control?.attributes ?? {};
  const kind = control?.name ?? "";
  if (kind === "checkbox" || kind === "radio")
    return `${oneLine(`${tickBox(state === "checked" || isTrue(selected))} ${label}`)} `;
  if (/^(?:text|textarea|combobox)$/.test(kind)) return rest["current-value"] ?? rest["value"] ?? "";
  if (!/^(?:button|fixed-text|frame)$/.test(kind)) omit(warnings, "form controls");
  return label;
};
