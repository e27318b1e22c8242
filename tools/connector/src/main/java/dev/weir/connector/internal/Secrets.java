package dev.weir.connector.internal;

import dev.weir.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a client's passwords out of messages and stack traces, where its library may quote them. */
public final class Secrets {
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)password|secret|jaas|\\.key$");
    private static final int MAX_CAUSES = 16;

    private final List<String> values = new ArrayList<>();

    public Secrets(Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (isSecret(name)) {
                values.add(value);
                if (name.contains("jaas")) {
                    addWordsOf(value);
                }
            }
        });
        values.removeIf(String::isBlank);
        values.sort(Comparator.comparingInt(String::length).reversed());
    }

    public static boolean isSecret(String settingName) {
        return SECRET_NAME.matcher(settingName).find();
    }

    /** Hides each word of a JAAS password, since the JAAS parser's errors quote the word at which it stopped. */
    private void addWordsOf(String login) {
        String[] parts = login.split("(?i)password|secret", 2);
        if (parts.length == 2) {
            values.addAll(Arrays.asList(parts[1].split("[^\\p{L}\\p{N}]+", -1)));
        }
    }

    /** Why it failed, in one line: the words of the exception and of its causes. */
    public String explain(Throwable failure) {
        List<String> reasons = new ArrayList<>();
        for (Throwable link : chain(failure)) {
            String message = link.getMessage();
            boolean repeatsCause =
                    link.getCause() != null && link.getCause().toString().equals(message);
            if (message != null && !repeatsCause && reasons.stream().noneMatch(said -> said.contains(message))) {
                reasons.add(message.strip().replaceFirst("\\.$", ""));
            }
        }
        String all = reasons.isEmpty() ? failure.getClass().getSimpleName() : String.join(": ", reasons);
        return hide(all).replaceAll("\\s+", " ");
    }

    /** An error to throw in place of the library's own. */
    public WeirException failure(String what, Throwable cause) {
        List<Throwable> chain = chain(cause);
        Throwable safe = null;
        for (int i = chain.size() - 1; i >= 0; i--) {
            safe = copy(chain.get(i), safe);
        }
        WeirException failure = new WeirException(what + ": " + explain(cause));
        failure.initCause(safe);
        return failure;
    }

    /** The exception, then its causes. */
    public static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null && chain.size() < MAX_CAUSES; link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    private Throwable copy(Throwable original, @Nullable Throwable cause) {
        Exception copy = new Exception(hide(original.toString()), cause);
        copy.setStackTrace(original.getStackTrace());
        return copy;
    }

    private String hide(String text) {
        String hidden = text;
        for (String value : values) {
            // Only as a whole word: a short password must not riddle the message with stars.
            hidden = hidden.replaceAll("(?<![\\p{L}\\p{N}])" + Pattern.quote(value) + "(?![\\p{L}\\p{N}])", "***");
        }
        return hidden;
    }
}
