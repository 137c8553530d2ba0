"""The one fetcher: `fetcher.Fetcher`, set up by `options.FetchOptions`."""
