SELECT window_start, symbol,
       first(price) AS open, max(price) AS high, min(price) AS low, last(price) AS close,
       sum(quantity) AS volume, round(wavg(price, quantity), 4) AS vwap
FROM trades
GROUP BY symbol, tumble(timestamp, '1m')
