package dev.weir.panel;

import java.io.IOException;
import java.util.List;

/** Says what each path answers. */
final class Routes {

    private final Stage stage;

    private final List<Gauges> results;

    Routes(Stage stage, List<Gauges> results) {
        this.results = results;
        this.stage = stage;
    }

    Response answer(Request request) throws IOException {
        if (request.method().equals("POST") && request.path().equals("/api/demo") && stage instanceof Demo demo) {
            demo.adjust(request);
            return Response.text(Response.OK, "ok");
        }
        if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            throw new Refusal(Refusal.WRONG_METHOD, "this is read-only");
        }
        return switch (request.path()) {
            case "/api/state" ->
                StateJson.answer(stage.board(), request, stage instanceof Demo demo ? demo.settings() : null);
            case "/metrics" -> PrometheusText.answer(stage.board(), results);
            case "/health" -> Health.answer(stage.board().weir);
            default -> Assets.answer(request.path());
        };
    }
}
