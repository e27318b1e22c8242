package dev.weir.panel;

import dev.weir.Standby;
import java.io.IOException;
import java.util.List;

/** Says what each path answers. */
final class Routes implements Server.Answerer {

    private final Stage stage;

    private final List<Gauges> results;

    Routes(Stage stage, List<Gauges> results) {
        this.results = results;
        this.stage = stage;
    }

    /** A standby gives no rows, so there is nothing to draw. */
    static Server.Answerer of(Standby standby) {
        return request -> switch (readPath(request)) {
            case "/metrics" -> PrometheusText.answer(standby);
            case "/health" -> Health.answer(standby);
            default -> throw new Refusal(Refusal.NOT_FOUND, "a standby has only /metrics and /health");
        };
    }

    private static String readPath(Request request) {
        if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            throw new Refusal(Refusal.WRONG_METHOD, "this is read-only");
        }
        return request.path();
    }

    @Override
    public Response answer(Request request) throws IOException {
        if (request.method().equals("POST") && request.path().equals("/api/demo") && stage instanceof Demo demo) {
            demo.adjust(request);
            return Response.text(Response.OK, "ok");
        }
        return switch (readPath(request)) {
            case "/api/state" ->
                StateJson.answer(stage.board(), request, stage instanceof Demo demo ? demo.settings() : null);
            case "/metrics" -> PrometheusText.answer(stage.board(), results);
            case "/health" -> Health.answer(stage.board().weir);
            default -> Assets.answer(request.path());
        };
    }
}
