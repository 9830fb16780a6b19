// Starts Swagger UI. The address is relative, so it holds under a proxy's path prefix.

SwaggerUIBundle({ url: "openapi.json", dom_id: "#swagger-ui", deepLinking: true, validatorUrl: null });
