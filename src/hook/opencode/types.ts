// The parts of `@opencode-ai/plugin` that are used here.

export interface Part {
  type: string;
  text?: string;
}

/** Who is talking, so that a turn that the gate starts goes to the same agent and model. */
export interface Speaker {
  agent?: string;
  model?: { providerID: string; modelID: string };
}

export interface BusEvent {
  type: string;
  properties: { sessionID?: string; info?: { id: string }; error?: { name: string } };
}

interface InSession {
  path: { id: string };
}

export interface PluginInput {
  directory: string;
  client: {
    session: {
      get(request: InSession): Promise<{ data?: { parentID?: string } }>;
      messages(request: InSession): Promise<{ data?: { info: { role: string }; parts: Part[] }[] }>;
      promptAsync(request: InSession & { body: Speaker & { parts: Part[] } }): Promise<unknown>;
    };
    tui: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
    app: { log(request: { body: { service: string; level: "warn"; message: string } }): Promise<unknown> };
  };
}
