/** The name and value in `NAME=value`, less the quotes around the value. None for any other word. */
export function assignmentIn(word: string): [name: string, value: string][] {
  const [, name, , value = ""] = /^(\w+)=(["']?)(.*)\2$/s.exec(word) ?? [];
  return name ? [[name, value]] : [];
}
