/**
 * Weir's API. Packages named internal may change in any release.
 *
 * <ol>
 *   <li>Declare fields with a {@link dev.weir.Schema}, and name the streams with {@link dev.weir.EventStream}.
 *   <li>Build each {@link dev.weir.Query} from {@link dev.weir.Aggregates}, {@link dev.weir.Expressions}, {@link dev.weir.Join} and {@link
 *       dev.weir.Over}.
 *   <li>Start a {@link dev.weir.Weir}, which first recovers from its state directory.
 *   <li>Write events to a {@link dev.weir.Source}. Take rows in a {@link dev.weir.Sink}, or ask for one with a {@link dev.weir.Lookup}.
 * </ol>
 *
 * <p>Times are nanoseconds since 1970. A null integer or time reads as 0, so ask {@link dev.weir.Values#isNull} where that matters.
 *
 * <p>Opening a state directory sets these system properties, unless they are set: {@code chronicle.analytics.disable}, {@code
 * chronicle.announcer.disable}, {@code chronicle.disk.monitor.disable} and {@code slf4j.internal.verbosity}. One named {@code
 * dev.weir.journal.lock.*} exists for as long as the directory is open.
 */
@NullMarked
package dev.weir;

import org.jspecify.annotations.NullMarked;
