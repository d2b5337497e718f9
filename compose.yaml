# CPU: docker compose up -d
# GPU: docker compose up -d clearpost-cuda
x-clearpost: &clearpost
  ports:
    - "127.0.0.1:8642:8642"  # this machine only: put TLS in front before opening it (docs/deployment.md)
  volumes:
    - state:/data
  environment:  # passed on where they are set, in the shell or in .env
    - CLEARPOST_TOKEN
    - CLEARPOST_URL
    - CLEARPOST_WORKERS
    - CLEARPOST_RATE_LIMIT
    - CLEARPOST_DATABASE_URL
    - CLEARPOST_REDIS_URL
  restart: unless-stopped
  stop_grace_period: 65s  # the server gives the requests in flight 60 s
  read_only: true
  tmpfs:
    - /tmp
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true

services:
  clearpost:
    <<: *clearpost
    build:
      context: .
      target: cpu

  clearpost-cuda:
    <<: *clearpost
    profiles: [cuda]
    build:
      context: .
      target: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  state:
