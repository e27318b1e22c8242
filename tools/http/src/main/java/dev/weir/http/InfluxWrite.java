package dev.weir.http;

import dev.weir.formats.read.MessageParser;
import java.util.concurrent.TimeUnit;

/** The write API of InfluxDB 1 and 2. As in its "partial write", a request's good lines are kept if others are bad. */
final class InfluxWrite implements Protocol {
    @Override
    public void check(Request request) {
        unitNanos(request);
    }

    @Override
    public Decoded decode(Request request, byte[] body, MessageParser parser) {
        return new Decoded(parser.lineProtocol(body, unitNanos(request)));
    }

    private static long unitNanos(Request request) {
        return switch (request.parameter("precision")) {
            case "" -> 0;
            case "n", "ns" -> 1;
            case "u", "us" -> TimeUnit.MICROSECONDS.toNanos(1);
            case "ms" -> TimeUnit.MILLISECONDS.toNanos(1);
            case "s" -> TimeUnit.SECONDS.toNanos(1);
            case "m" -> TimeUnit.MINUTES.toNanos(1);
            case "h" -> TimeUnit.HOURS.toNanos(1);
            default -> throw Refusal.badRequest("the precision is ns, us, ms, s, m or h");
        };
    }

    @Override
    public Answer accepted(Request request, int rejected, String why) {
        return rejected == 0
                ? Answer.NO_CONTENT
                : refused(
                        request, Refusal.badRequest("partial write: unable to parse " + why + " dropped=" + rejected));
    }

    /** Clients of InfluxDB 1 read {@code error}, and those of InfluxDB 2 read {@code code} and {@code message}. */
    @Override
    public Answer refused(Request request, Refusal refusal) {
        String code = switch (refusal.status.code()) {
            case 401 -> "unauthorized";
            case 403 -> "forbidden";
            case 404 -> "not found";
            case 413 -> "request too large";
            case 503 -> "unavailable";
            default -> "invalid";
        };
        return Answer.json(
                refusal.status, "{\"code\":\"" + code + "\",\"message\":%1$s,\"error\":%1$s}", refusal.reason());
    }
}
