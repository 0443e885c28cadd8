/** Applies a patch from blr_app/runtime/wire.py to a Bokeh document. */

/** @typedef {{items?: string[], doubles?: string, lengths?: number[]}} Packed */
/** @typedef {{events: {attr?: string}[], columns: Record<string, Record<string, Packed>>}} Patch */

/**
 * @param {any} doc
 * @param {Patch} patch
 */
export function applyPatch(doc, { events, columns }) {
  if (events.length) doc.apply_json_patch({ events });
  for (const [id, packed] of Object.entries(columns)) {
    const source = doc.get_model_by_id(id);
    const data = { ...source.data };
    for (const [name, column] of Object.entries(packed)) data[name] = unpacked(column);
    source.setv({ data }, { sync: false, check_eq: false });
  }
}

/** @param {Packed} column */
function unpacked({ items, doubles = "", lengths }) {
  if (items) return items;
  const text = atob(doubles);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const numbers = new Float64Array(bytes.buffer);
  let end = 0;
  const row = (/** @type {number} */ length) => {
    end += length;
    return numbers.subarray(end - length, end);
  };
  return lengths ? lengths.map(row) : numbers;
}
