package dev.weir.http;

import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a request says before its body. */
record Request(HttpRequest head, Map<String, List<String>> parameters) {
    /** Empty if it is missing. */
    String header(String name) {
        return head.headers().get(name, "");
    }

    /** Empty if it is missing. */
    String parameter(String name) {
        return parameters.getOrDefault(name, List.of("")).get(0);
    }

    String mediaType() {
        return header("Content-Type").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }
}
