package dev.weir.http;

import dev.weir.formats.read.MessageParser;
import io.netty.handler.codec.http.HttpResponseStatus;

/** Records as a file would hold them. */
final class JsonEvents implements Protocol {
    @Override
    public Decoded decode(Request request, byte[] body, MessageParser parser) {
        return new Decoded(parser.records(body));
    }

    /** It is a success, since a sender that tried again would repeat the good records. */
    @Override
    public Answer accepted(Request request, int rejected, String why) {
        return rejected == 0
                ? Answer.NO_CONTENT
                : Answer.json(HttpResponseStatus.OK, "{\"rejected\":" + rejected + ",\"error\":%s}", why);
    }
}
