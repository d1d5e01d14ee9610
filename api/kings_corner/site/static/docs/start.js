// The interactive reference. It carries the latest game and token from one request to the next.

const GUIDE = `**Try it here.** Execute \`createGame\`, then \`deal\` and \`draw\`, then replace the example moves of
\`makeMoves\` with one of the answer's \`legal_moves\`. This page fills in **Authorize** with the token that you are given, and
takes \`my-game\` and \`me\` for your latest game and player. To act as someone else, press Authorize.`;

const latest = {};
const spec = await (await fetch("/openapi.json")).json();
spec.info.description += `\n\n${GUIDE}`;

const paths = Object.values(spec.paths);
const parameters = [...paths, ...paths.flatMap(Object.values)].flatMap((part) => part.parameters ?? []);
for (const parameter of [...parameters, ...Object.values(spec.components.parameters)]) {
  // "Try it out" sends every example, and an example `if_version` would have each move refused.
  delete parameter.schema?.example;
  parameter.example = { game_id: "my-game", player_id: "me" }[parameter.name] ?? parameter.example;
}

function requestInterceptor(request) {
  request.url = request.url
    .replace("/games/my-game", `/games/${latest.game ?? "my-game"}`)
    .replace(/\/players\/me(?=$|[/?])/, `/players/${latest.player ?? "me"}`);
  return request;
}

function responseInterceptor(response) {
  if (response.status !== 201) return response;
  const { game = response.body, token = response.body.tokens?.[0]?.token } = response.body;
  if (game.id) Object.assign(latest, { game: game.id, player: game.you?.player_id });
  if (token) page.preauthorizeApiKey("token", token);
  return response;
}

const page = SwaggerUIBundle({
  spec,
  dom_id: "#docs",
  deepLinking: true,
  displayOperationId: true,
  tryItOutEnabled: true,
  validatorUrl: null, // the default one is on the internet
  requestInterceptor,
  responseInterceptor,
});
