/** `cart` for `src/cart.ts`, `src/cart/index.ts`, `test_cart.py` and `CartTests.cs`. */
export function stemOf(path: string): string {
  const [name = "", folder = ""] = path.split("/").reverse();
  const stem = name.replace(/(?<=.)\..*$/, "").replace(/^test_|_(test|spec)$|Tests?$/g, "");
  return (/^(index|mod|lib|main|__init__)$/.test(stem) ? folder : stem).toLowerCase().replace(/[_-]/g, "");
}
