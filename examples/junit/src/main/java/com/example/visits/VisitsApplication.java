package com.example.visits;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class VisitsApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(VisitsApplication.class, arguments);
  }
}
