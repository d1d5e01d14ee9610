services:
  api:
    build: .
    ports:
      # IPv4 only. Docker shows an IPv6 client as its own gateway, which would pass for a proxy.
      - "0.0.0.0:${KINGS_PORT:-8000}:${KINGS_PORT:-8000}"
    environment:
      # Empty, these three would mean the defaults of a service outside a container.
      KINGS_HOST: ${KINGS_HOST:-0.0.0.0}
      KINGS_PORT: ${KINGS_PORT:-8000}
      KINGS_REDIS_URL: ${KINGS_REDIS_URL:-redis://redis:6379}
      # A name alone takes its value from the environment or .env, if it has one there.
      KINGS_WORKERS:
      KINGS_TRUST_REDIS:
      KINGS_DATA_DIR:
      KINGS_REDIS_MAXMEMORY:
      KINGS_GAME_TTL:
      KINGS_FINISHED_TTL:
      KINGS_HISTORY_TTL:
      KINGS_USER_TTL:
      KINGS_RATE_LIMIT:
      KINGS_DAILY_LIMIT:
      KINGS_CORS_ORIGINS:
      KINGS_API_KEYS:
      KINGS_TRUSTED_PROXIES:
      KINGS_MAX_LISTENERS:
      KINGS_CLIENT_LISTENERS:
      KINGS_HEARTBEAT:
      KINGS_KEEP_ALIVE:
      KINGS_MIN_REPLICAS:
      KINGS_JWT_SECRET:
      KINGS_JWKS_URL:
      KINGS_JWT_ISSUER:
      KINGS_JWT_AUDIENCE:
      KINGS_JWT_PROVIDERS:
      KINGS_SIGN_IN_REQUIRED:
      KINGS_WEBHOOK_URL:
      KINGS_WEBHOOK_SECRET:
      KINGS_ADMIN_KEYS:
      KINGS_METRICS_KEY:
      KINGS_FORBIDDEN_WORDS:
      # Upper case only, which leaves the proxy of Docker's own configuration in the lower.
      HTTPS_PROXY:
      NO_PROXY:
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped

  # No `ports`: only the API can reach it.
  redis:
    image: redis:8.2-alpine
    environment:
      KINGS_REDIS_MAXMEMORY:
    # The service sets kc:rewrite when it has erased a name, which is then still in Redis's file.
    command:
      - sh
      - -c
      - |
        while sleep 30; do
          [ "$$(redis-cli del kc:rewrite)" = 1 ] && until redis-cli -e bgrewriteaof; do sleep 5; done
        done &
        third=$$(awk '/^MemTotal/ { printf "%dkb", $$2 / 3 }' /proc/meminfo)
        exec docker-entrypoint.sh redis-server --appendonly yes --appendfsync always \
          --maxmemory "$${KINGS_REDIS_MAXMEMORY:-$$third}" --maxmemory-policy noeviction
    volumes:
      - games:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  games:
