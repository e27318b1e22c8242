-- The same results as batch queries, which the tests check Weir's against. The column n is an event's number.

-- q5
SELECT auction, count(*) AS bids FROM bid, range(5) slides(back)
GROUP BY auction, epoch_ms(ts) // 2000 - back
QUALIFY rank() OVER (PARTITION BY epoch_ms(ts) // 2000 - back ORDER BY bids DESC) = 1;

-- q7
SELECT b.auction, b.price, b.bidder, b.ts, b.extra
FROM bid b JOIN (SELECT time_bucket(INTERVAL 10 SECOND, ts) + INTERVAL 10 SECOND AS closed, max(price) AS highest FROM bid GROUP BY ALL) m
  ON b.price = m.highest AND b.ts BETWEEN m.closed - INTERVAL 10 SECOND AND m.closed;

-- q8
SELECT DISTINCT p.id, p.name, time_bucket(INTERVAL 10 SECOND, p.ts)
FROM person p JOIN auction a ON p.id = a.seller AND time_bucket(INTERVAL 10 SECOND, p.ts) = time_bucket(INTERVAL 10 SECOND, a.ts);

-- q11
SELECT bidder, count(*), min(ts), max(ts) FROM (
  SELECT *, count(*) FILTER (WHERE begins) OVER (PARTITION BY bidder ORDER BY n) AS visit
  FROM (SELECT *, ts > lag(ts) OVER (PARTITION BY bidder ORDER BY n) + INTERVAL 10 SECOND AS begins FROM bid))
GROUP BY bidder, visit;

-- q12 The tests stop the clock.
SELECT bidder, count(*) FROM bid GROUP BY bidder;

-- q18
SELECT auction, bidder, price, channel, url, ts, extra FROM bid QUALIFY row_number() OVER (PARTITION BY bidder, auction ORDER BY n DESC) = 1;
