package dev.weir.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides who may write. */
final class Gate {
    /** Digests are compared, so that the time taken shows neither the token nor its length. */
    private final byte @Nullable [] digest;

    Gate(@Nullable String token) {
        digest = token == null ? null : sha256(token);
    }

    void check(Request request) {
        if (digest == null && !request.header("Origin").isEmpty()) {
            throw new Refusal(HttpResponseStatus.FORBIDDEN, "a web page can write only to a listener that has a token");
        }
        if (digest != null
                && offered(request).stream().noneMatch(token -> MessageDigest.isEqual(digest, sha256(token)))) {
            throw new Refusal(
                    HttpResponseStatus.UNAUTHORIZED,
                    "the token is missing or wrong; send the header Authorization: Bearer TOKEN");
        }
    }

    private static List<String> offered(Request request) {
        String[] words = request.header("Authorization").split(" +", 2);
        String given = words.length == 2 ? words[1] : "";
        return switch (words[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> List.of(given);
            case "token" -> List.of(given, password(given));
            case "basic" -> List.of(password(decodeBasic(given)));
            default -> List.of(request.parameter("p"));
        };
    }

    private static String decodeBasic(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Refusal(HttpResponseStatus.UNAUTHORIZED, "the user and password are not Base64");
        }
    }

    private static String password(String userAndPassword) {
        return userAndPassword.substring(userAndPassword.indexOf(':') + 1);
    }

    static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
