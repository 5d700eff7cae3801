web: whyred serve
