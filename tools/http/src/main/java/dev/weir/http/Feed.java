package dev.weir.http;

import dev.weir.Source;
import dev.weir.formats.read.InputException;
import dev.weir.formats.read.Message;
import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A source that many requests share. They are parsed side by side, and journaled one at a time. */
final class Feed {
    private final Source source;
    private final ThreadLocal<MessageParser> parsers;
    private final RecentKeys keys;
    private final Consumer<String> onWarning;
    private volatile String lastWarning = "";

    @SuppressWarnings("ThreadLocalUsage")
    Feed(Source source, Supplier<MessageParser> newParser, RecentKeys keys, Consumer<String> onWarning) {
        this.source = source;
        this.keys = keys;
        this.onWarning = onWarning;
        parsers = ThreadLocal.withInitial(newParser);
        // Make one parser now, so that wrong options are refused at the start and not at each request.
        Objects.requireNonNull(newParser.get());
    }

    Answer take(Request request, Protocol protocol, byte[] body) {
        Protocol.Decoded decoded;
        try {
            decoded = protocol.decode(request, body, parsers.get());
        } catch (InputException tooMany) {
            throw new Refusal(HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, String.valueOf(tooMany.getMessage()));
        }
        if (decoded.message().events().size() > 0) {
            commit(decoded.message(), request.header("Idempotency-Key"));
        }
        return protocol.accepted(request, decoded.rejected(), decoded.why());
    }

    private synchronized void commit(Message message, String key) {
        keys.settle();
        Source.Position mark = key.isEmpty() ? null : keys.markOf(key);
        if (mark != null && keys.has(mark)) {
            return;
        }
        if (!source.context().equals(message.context())) {
            source.context(message.context());
        }
        source.commitWhole(message.events(), mark);
        if (mark != null) {
            keys.add(mark);
        }
    }

    /** Drops a warning that repeats the last one, so that a lasting failure does not flood the log. */
    void warn(String warning) {
        if (!warning.equals(lastWarning)) {
            lastWarning = warning;
            onWarning.accept(warning);
        }
    }
}
