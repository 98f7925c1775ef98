import type * as TreeSitter from "web-tree-sitter";

type Call = (tree: number) => number;
type CursorCall =
  | "new"
  | "delete"
  | "goto_first_child"
  | "goto_next_sibling"
  | "goto_parent"
  | "current_node_type_id"
  | "current_node_is_named"
  | "current_node_is_missing"
  | "current_field_id"
  | "start_index"
  | "end_index";

/** What the runtime's WebAssembly module exports. */
export type Exports = Record<`_ts_tree_cursor_${CursorCall}_wasm` | "_ts_tree_root_node_wasm", Call>;

/** Each answer is about the node that it stands on. 1 is true. */
export type Cursor = Record<Exclude<CursorCall, "new">, () => number>;

/**
 * A cursor at the tree's root. The library's own is copied into WebAssembly's memory for every call, which doubles the
 * time of a walk. This one stays there, so nothing else may call the library until it is deleted.
 */
export function openCursor(wasm: Exports, tree: TreeSitter.Tree): Cursor {
  const address: number = Reflect.get(tree, 0);
  const bound = (name: CursorCall): (() => number) => wasm[`_ts_tree_cursor_${name}_wasm`].bind(undefined, address);
  wasm._ts_tree_root_node_wasm(address);
  bound("new")();
  return {
    delete: bound("delete"),
    goto_first_child: bound("goto_first_child"),
    goto_next_sibling: bound("goto_next_sibling"),
    goto_parent: bound("goto_parent"),
    current_node_type_id: bound("current_node_type_id"),
    current_node_is_named: bound("current_node_is_named"),
    current_node_is_missing: bound("current_node_is_missing"),
    current_field_id: bound("current_field_id"),
    start_index: bound("start_index"),
    end_index: bound("end_index"),
  };
}
