package dev.weir.panel;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A request's method, path and query parameters. */
record Request(String method, String path, Map<String, List<String>> parameters) {
    static Request of(String method, URI uri) {
        Map<String, List<String>> parameters = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters
                    .computeIfAbsent(decode(parts[0]), name -> new ArrayList<>())
                    .add(parts.length == 2 ? decode(parts[1]) : "");
        }
        return new Request(method, Objects.requireNonNullElse(uri.getPath(), ""), parameters);
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    List<String> all(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    Optional<String> first(String name) {
        return all(name).stream().findFirst();
    }

    long number(String name, long least, long most, long otherwise) {
        Optional<String> text = first(name);
        if (text.isEmpty()) {
            return otherwise;
        }
        long number = text.get().matches("[0-9]{1,18}") ? Long.parseLong(text.get()) : -1;
        if (number < least || number > most) {
            throw new Refusal(
                    Refusal.BAD_REQUEST,
                    name + " is a whole number from " + least + " to " + most + ", not '" + text.get() + "'");
        }
        return number;
    }
}
