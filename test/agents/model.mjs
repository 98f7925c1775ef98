import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Each API's streamed events for one reply, which is `{ say }` or `{ tool, args }`. */
const DIALECTS = {
  responses({ say, tool, args }, id) {
    const item =
      tool === undefined
        ? { type: "message", id, role: "assistant", content: [{ type: "output_text", text: say }] }
        : typeof args === "string"
          ? { type: "custom_tool_call", call_id: id, name: tool, input: args }
          : { type: "function_call", call_id: id, name: tool, arguments: JSON.stringify(args) };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
    ];
  },
  completions({ say, tool, args }, id) {
    const call = { index: 0, id, type: "function", function: { name: tool, arguments: JSON.stringify(args) } };
    const delta = tool === undefined ? { content: say } : { tool_calls: [call] };
    return [
      { id, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: tool === undefined ? "stop" : "tool_calls" }] },
    ];
  },
  streamGenerateContent({ say, tool, args }) {
    const part = tool === undefined ? { text: say } : { functionCall: { name: tool, args } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/** A model on loopback that gives the replies in order. `turns` holds the request that each one answered. */
export async function scriptedModel(replies) {
  const turns = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const dialect = DIALECTS[/(\w+)(\?|$)/.exec(request.url)?.[1]];
    if (dialect === undefined || request.method !== "POST") return response.writeHead(404).end();
    // Requests without tools are an agent's side errands, such as finding a title.
    const isTurn = JSON.parse(body).tools?.length > 0;
    const reply = (isTurn && replies[turns.push({ body, headers: request.headers }) - 1]) || { say: "Nothing more." };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect(reply, `call_${turns.length}`)) response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, turns, close };
}
