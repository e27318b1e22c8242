package dev.weir.panel;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;

/** The page's files, which are in the jars. */
final class Assets {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> ALIASES = Map.of(
            "/", "page/index.html", "/uplot.js", UPLOT + "uPlot.iife.min.js", "/uplot.css", UPLOT + "uPlot.min.css");
    private static final Pattern OWN_FILE = Pattern.compile("/[a-z]+\\.(js|css|svg)");

    private Assets() {}

    static Response answer(String path) throws IOException {
        String name = OWN_FILE.matcher(path).matches() ? ALIASES.getOrDefault(path, "page" + path) : ALIASES.get(path);
        try (InputStream file = name == null ? null : Assets.class.getResourceAsStream(name)) {
            if (name == null || file == null) {
                throw new Refusal(Refusal.NOT_FOUND, "there is no such page; there are /, /metrics and /health");
            }
            return new Response(Response.OK, contentType(name), file.readAllBytes());
        }
    }

    private static String contentType(String name) {
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "js" -> "text/javascript; charset=utf-8";
            case "css" -> "text/css; charset=utf-8";
            case "svg" -> "image/svg+xml";
            default -> "text/html; charset=utf-8";
        };
    }
}
