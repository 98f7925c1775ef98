export function repeated(amount: number, part: (index: number) => string, between = ""): string {
  return Array.from({ length: amount }, (_, index) => part(index)).join(between);
}
