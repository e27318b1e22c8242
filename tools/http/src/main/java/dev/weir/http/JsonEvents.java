package dev.weir.http;

import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;

/**
 * The protocol of {@code /events}: the body holds records as a file would, in JSON unless the options say otherwise.
 */
final class JsonEvents implements Protocol {
    @Override
    public Decoded decode(Request request, byte[] body, MessageParser parser) {
        return new Decoded(parser.records(body));
    }

    /** Answers with a success even if some records were rejected, since a retry would repeat the good ones. */
    @Override
    public Answer accepted(Request request, int rejected, String why) {
        return rejected == 0
                ? Answer.NO_CONTENT
                : Answer.json(HttpResponseStatus.OK, "{\"rejected\":" + rejected + ",\"error\":%s}", why);
    }
}
