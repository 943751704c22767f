export function unwrap(result) {
  if (!result.ok) throw new Error(result.refusal.message);
  return result.value;
}
